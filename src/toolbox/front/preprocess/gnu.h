/* What the distribution's headers see, and no other file. This gcc is old enough that they ask
   for few of its extensions. */
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
