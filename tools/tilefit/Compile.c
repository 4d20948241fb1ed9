//===- Compile.c - tilefit compile ----------------------------------------===//
//
// mlir-opt writes an object file and the header into a scratch folder, and cc
// links the object with the runtime. Only then is the output touched.
//
//===----------------------------------------------------------------------===//

#include "Command.h"

#include "Support/File.h"

#include <errno.h>
#include <ftw.h>
#include <jansson.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const flag_t compile_flags[] = {
    {"o", "LIBRARY.so", "the library; its header goes beside it, as LIBRARY.h",
     false},
    {"format", "isa|bin|llvm",
     "kernels as text, machine code or bitcode; NVIDIA's are isa, AMD's bin",
     false},
    {0},
};

typedef struct paths {
  const char *library;
  char header[PATH_MAX], scratch[PATH_MAX];
} paths_t;

/// Text that lasts to the end of the enclosing block.
#define PATH_OF(folder, name) join(TF_TEXT(2 * PATH_MAX), folder, name)

static const char *join(tf_text_t path, const char *folder, const char *name) {
  tf_text_add(&path, "%s/%s", folder, name);
  return path.data;
}

/// libmodel.so and libmodel.so.1 both give libmodel.h.
static void name_header(paths_t *paths) {
  const char *slash = strrchr(paths->library, '/');
  const char *end = slash ? slash : paths->library;
  while ((end = strstr(end + 1, ".so")) && end[3] && end[3] != '.')
    continue;
  tf_text_t header = TF_TEXT_IN(paths->header);
  tf_text_write(&header, paths->library,
                end ? (size_t)(end - paths->library) : strlen(paths->library));
  tf_text_add(&header, ".h");
}

/// Finds now what would otherwise fail after the compile, or lose the input.
static outcome_t check_output(const char *path, const char *input) {
  struct stat output, source;
  if (stat(path, &output) != 0) {
    tf_text_t folder = TF_TEXT(PATH_MAX);
    const char *slash = strrchr(path, '/');
    tf_text_add(&folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    return errno == ENOENT && access(folder.data, W_OK) == 0
               ? FINE
               : complain("cannot write %s: %s", path, strerror(errno));
  }
  if (!S_ISREG(output.st_mode))
    return complain("cannot write %s: it is no regular file", path);
  if (stat(input, &source) == 0 && source.st_dev == output.st_dev &&
      source.st_ino == output.st_ino)
    return complain("cannot write %s: it is the input", path);
  return access(path, W_OK) == 0
             ? FINE
             : complain("cannot write %s: %s", path, strerror(errno));
}

static outcome_t link_library(const paths_t *paths) {
  char folder[PATH_MAX];
  if (find_plugin(folder) != FINE)
    return BAD_USAGE;
  *strrchr(folder, '/') = '\0';
  const char *words[] = {"cc",
                         "-shared",
                         "-Wl,-z,defs,-z,noexecstack,-z,nodelete,--gc-sections",
                         "-o",
                         PATH_OF(paths->scratch, "library.so"),
                         PATH_OF(paths->scratch, "library.o"),
                         PATH_OF(folder, "libtilefit-runtime.a"),
                         "-pthread",
                         "-ldl",
                         NULL};
  bool has_linked = false;
  if (run_program(words, stderr,
                  "Install a C compiler (on Debian, gcc and libc6-dev)",
                  &has_linked) != FINE)
    return BAD_USAGE;
  return has_linked ? FINE : complain("cc could not link the library");
}

static outcome_t deliver(const char *from, const char *to) {
  tilefit_error_t error;
  FILE *draft = fopen(from, "rb");
  if (!draft)
    return complain("cannot read %s: %s", from, strerror(errno));
  tilefit_status_t status = tf_write_whole_file(draft, to, &error);
  fclose(draft);
  return outcome_of(status, &error);
}

static outcome_t build(const arguments_t *arguments, const paths_t *paths) {
  // MLIR links an AMD kernel with ROCM_PATH/llvm/bin/ld.lld. LLVM's own will
  // do.
  if (symlink(TILEFIT_LLVM_PREFIX, PATH_OF(paths->scratch, "llvm")) != 0 ||
      setenv("ROCM_PATH", paths->scratch, true) != 0)
    return complain("cannot prepare %s: %s", paths->scratch, strerror(errno));
  const char *format = flag_value(arguments, "format");
  const char *options[] = {
      "output", PATH_OF(paths->scratch, "library"), "progress",
      "true",   format ? "format" : NULL,           format,
      NULL};
  bool has_passed = false;
  if (run_pass(arguments,
               &(pass_run_t){"tilefit-compile", options, stdout, true},
               &has_passed) != FINE)
    return BAD_USAGE;
  if (!has_passed)
    return TILE_INVALID;
  if (link_library(paths) != FINE ||
      deliver(PATH_OF(paths->scratch, "library.so"), paths->library) != FINE ||
      deliver(PATH_OF(paths->scratch, "library.h"), paths->header) != FINE)
    return BAD_USAGE;
  if (arguments->format != TILEFIT_FORMAT_JSON)
    return FINE;
  json_t *written =
      json_pack("{ss ss}", "library", paths->library, "header", paths->header);
  bool is_printed = json_dumpf(written, stdout, 0) == 0 && puts("") >= 0;
  json_decref(written);
  return is_printed ? FINE : complain("cannot write the paths as JSON");
}

static int remove_entry(const char *path, const struct stat *file, int kind,
                        struct FTW *place) {
  (void)file, (void)kind, (void)place;
  return remove(path);
}

/// It ends the wait for a child, after which the scratch folder is removed.
static void interrupt(int signal) { (void)signal; }

static outcome_t run(const arguments_t *arguments) {
  paths_t paths = {.library = flag_value(arguments, "o")};
  if (!paths.library || !*paths.library || strcmp(paths.library, "-") == 0)
    return complain("compile needs -o LIBRARY.so");
  if (strcmp(TILEFIT_MLIR_VERSION, "19") == 0)
    return complain(
        "compile needs a tilefit that was built for MLIR 22, not 19");
  name_header(&paths);
  const char *input = arguments->operand_count ? arguments->operands[0] : "";
  if (check_output(paths.library, input) != FINE ||
      check_output(paths.header, input) != FINE)
    return BAD_USAGE;
  const char *temporary = getenv("TMPDIR");
  snprintf(paths.scratch, sizeof paths.scratch, "%s/tilefit-XXXXXX",
           temporary && *temporary ? temporary : P_tmpdir);
  if (!mkdtemp(paths.scratch))
    return complain("cannot make %s: %s", paths.scratch, strerror(errno));
  struct sigaction action = {.sa_handler = interrupt};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  outcome_t outcome = build(arguments, &paths);
  nftw(paths.scratch, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
  return outcome;
}

const command_t compile_command = {
    .name = "compile",
    .usage = "FILE.mlir --target NAME -o LIBRARY.so",
    .summary = "Compile each public function into a library for a GPU",
    .flags = {target_flags, compile_flags, attach_flags},
    .max_operands = 1,
    .run = run};
