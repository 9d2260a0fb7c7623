// In large-file mode each function still takes the plain struct, and offsets have 64 bits.
#define _FILE_OFFSET_BITS 64
#define _GNU_SOURCE
#include <aio.h>
#include <dirent.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

int visit(const char *path, const struct stat *about, int kind) { return S_ISDIR(about->st_mode); }

int main(void) {
  struct rlimit limit;
  struct statfs system;
  struct statvfs portable;
  struct dirent **names;
  printf("%d %d\n", getrlimit(RLIMIT_NOFILE, &limit), prlimit(0, RLIMIT_NOFILE, 0, &limit));
  printf("%d %d\n", statfs("/", &system), statvfs("/", &portable));
  printf("%d %d\n", scandir("/", &names, 0, alphasort) > 2, ftw("/", visit, 1));

  FTS *walk = fts_open((char *[]){"/", 0}, FTS_PHYSICAL, 0);
  FTSENT *root = fts_read(walk);
  printf("%s\n", root->fts_path);

  FILE *file = tmpfile();
  fpos_t place;
  fseeko(file, 5000000000, SEEK_SET);
  fgetpos(file, &place);
  printf("%ld\n", ftello(file));

  printf("%zu %zu %zu ", sizeof(struct aiocb), sizeof(struct dirent), sizeof(struct flock));
  printf("%zu %zu %zu %zu\n", sizeof(struct stat), sizeof(glob_t), sizeof system, sizeof portable);
  printf("%d %d %lu\n", F_GETLK, F_SETLKW, RLIM_INFINITY);
}
