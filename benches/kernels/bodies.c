// Floating point: planets that pull on one another.
#include <math.h>
#include <stdio.h>

enum { COUNT = 8 };
static struct body { double at[3], speed[3], mass; } bodies[COUNT];

static void attract(struct body *a, struct body *b, double time) {
    double gap[3], square = 0.01;
    for (int k = 0; k < 3; k++) {
        gap[k] = a->at[k] - b->at[k];
        square += gap[k] * gap[k];
    }
    double pull = time / (square * sqrt(square));
    for (int k = 0; k < 3; k++) {
        a->speed[k] -= gap[k] * b->mass * pull;
        b->speed[k] += gap[k] * a->mass * pull;
    }
}

int main(void) {
    for (int i = 0; i < COUNT; i++)
        bodies[i] = (struct body){{i, i * i % 5, i % 3}, {0, 0.1 * i, 0}, 1 + i};
    for (int step = 0; step < 1000000; step++) {
        for (int i = 0; i < COUNT; i++)
            for (int j = i + 1; j < COUNT; j++) attract(&bodies[i], &bodies[j], 0.001);
        for (int i = 0; i < COUNT; i++)
            for (int k = 0; k < 3; k++) bodies[i].at[k] += 0.001 * bodies[i].speed[k];
    }
    printf("%.6f\n", bodies[0].at[0]);
}
