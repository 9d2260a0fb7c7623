// The calendar of <time.h>, in whatever zone is local.
#include <stdio.h>
#include <time.h>

int main(void) {
    char text[200];
    for (time_t t = 86400 * 365; t < 5000000000; t += 123456789) {
        strftime(text, sizeof text, "%c %A %B %C %D %F %G %g %V %U %W %j %r %u %w %-d %z %Z%%", localtime(&t));
        printf("%s\n%s", text, ctime(&t));
        struct tm day = *gmtime(&t);
        printf("%s", asctime(&day));
        day.tm_mday += 45;
        day.tm_mon -= 14;
        day.tm_isdst = -1;
        long moved = mktime(&day);
        printf("%ld %d %d %d\n", moved, day.tm_wday, day.tm_yday, day.tm_isdst);
    }
    struct tm july = {.tm_year = 124, .tm_mon = 6, .tm_mday = 4};
    printf("%ld\n", (long)mktime(&july));
    time_t before = -2208988801;
    printf("%s%zu\n", asctime(gmtime(&before)), strftime(text, 4, "%Y", &july));
    struct timespec now;
    return timespec_get(&now, TIME_UTC) != TIME_UTC;
}
