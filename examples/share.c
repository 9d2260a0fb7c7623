// Sharing: both arms multiply, so that is done before the branch,
// and the last line can reuse the product.
// Try: minic opt --trace --function price examples/share.c
// Prints: 23
#include <stdio.h>

int price(int count, int each, int is_member) {
    int fee;
    if (is_member)
        fee = count * each - 1;
    else
        fee = count * each ^ 5;
    return fee + count * each;
}

int main(void) {
    printf("%d\n", price(3, 4, 1));
}
