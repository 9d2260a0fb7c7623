// Pointer chasing and recursion: a search tree that is grown, searched and freed.
#include <stdio.h>
#include <stdlib.h>

struct node { struct node *left, *right; int key; };

static struct node **place(struct node **at, int key) {
    while (*at && (*at)->key != key) at = key < (*at)->key ? &(*at)->left : &(*at)->right;
    return at;
}

static int height(const struct node *tree) {
    if (!tree) return 0;
    int left = height(tree->left), right = height(tree->right);
    return 1 + (left > right ? left : right);
}

static void discard(struct node *tree) {
    if (!tree) return;
    discard(tree->left);
    discard(tree->right);
    free(tree);
}

int main(void) {
    unsigned seed = 1, sum = 0;
    for (int round = 0; round < 200; round++) {
        struct node *root = NULL;
        for (int i = 0; i < 20000; i++) {
            int key = (seed = seed * 1103515245 + 12345) / 256 % 9973;
            struct node **at = place(&root, key);
            if (*at) continue;
            if (!(*at = malloc(sizeof **at))) return 1;
            **at = (struct node){.key = key};
        }
        sum += height(root);
        discard(root);
    }
    printf("%u\n", sum);
}
