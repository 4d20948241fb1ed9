//===- PluginPath.c - Finding the plugin ----------------------------------===//

#include "Command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/// Goes by where the command itself is, so that an install can be moved.
outcome_t find_plugin(char *out_path) {
  static const char *const library_folders[] = {TILEFIT_BIN_TO_LIB, "../lib"};
  char self[PATH_MAX], guess[2 * PATH_MAX];
  if (!realpath("/proc/self/exe", self))
    return complain("cannot tell where this command is: /proc/self/exe: %s",
                    strerror(errno));
  int folder_length = (int)(strrchr(self, '/') - self);
  for (size_t i = 0; i < sizeof library_folders / sizeof *library_folders;
       ++i) {
    snprintf(guess, sizeof guess, "%.*s/%s/TilefitPlugin.so", folder_length,
             self, library_folders[i]);
    if (realpath(guess, out_path))
      return FINE;
  }
  return complain(
      "there is no %s; this tilefit was built without MLIR. Install "
      "MLIR 22 (on Debian, libmlir-22-dev, llvm-22-dev and "
      "mlir-22-tools), and build it again",
      guess);
}

outcome_t print_plugin_path(void) {
  char path[PATH_MAX];
  if (find_plugin(path) != FINE)
    return BAD_USAGE;
  puts(path);
  return FINE;
}
