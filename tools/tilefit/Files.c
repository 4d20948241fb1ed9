//===- Files.c - tilefit check FILE... ------------------------------------===//

#include "Command.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const flag_t file_flags[] = {
    {"fix", NULL, "write the file to -o with each invalid tile repaired",
     false},
    {"retune", NULL, "the same, with each entry's fastest tile on --target",
     false},
    {"o", "OUT", "may be the file itself, or - for stdout", false},
    {0},
};

typedef struct run {
  const arguments_t *arguments;
  const tilefit_target_t *target;
  /// NULL without --fix or --retune.
  const char *fixed_path;
  bool retunes;
  /// The report gives way to a fixed file that goes to one of the streams.
  bool reports_to_stderr, sums_up_to_stderr;
  tilefit_file_summary_t total;
  bool has_failed;
} run_t;

static void add_up(tilefit_file_summary_t *total,
                   const tilefit_file_summary_t *summary) {
  total->valid += summary->valid;
  total->invalid += summary->invalid;
  total->unreadable += summary->unreadable;
  total->with_warnings += summary->with_warnings;
  total->repaired += summary->repaired;
  total->retuned += summary->retuned;
  total->skipped += summary->skipped;
}

/// Fails only if the flags are wrong, and so for every other file too.
static outcome_t check_file(run_t *run, const char *path) {
  tilefit_file_t *file = NULL;
  tilefit_error_t error;
  tilefit_status_t status = tilefit_file_open(path, run->target, &file, &error);
  outcome_t outcome = file ? set_keys(run->arguments, NULL, file) : FINE;
  if (file && outcome == FINE) {
    const tilefit_file_summary_t *summary;
    status = (run->retunes ? tilefit_file_retune : tilefit_file_check)(
        file, run->fixed_path, run->arguments->format,
        run->reports_to_stderr ? standard_error : standard_output, &summary,
        &error);
    add_up(&run->total, summary);
  }
  tilefit_file_close(file);
  fflush(stdout);
  run->has_failed |= outcome_of(status, &error) != FINE;
  return outcome;
}

/// Triton's cache has a folder for each kernel, with NAME.json and an index of
/// the folder's files that is called __grp__NAME.json. Returns the first name
/// if `name` is the second.
static const char *indexed_by(const char *name) {
  static const char prefix[] = "__grp__";
  const char *slash = strrchr(name, '/');
  name = slash ? slash + 1 : name;
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix)
                                                    : NULL;
}

static int is_visible(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

/// Checks the kernels in a folder and, with `descends`, in those just below.
// NOLINTNEXTLINE(misc-no-recursion): one level.
static outcome_t check_cache(run_t *run, const char *folder, bool descends,
                             bool *out_has_kernels) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_visible, alphasort);
  outcome_t outcome = FINE;
  for (int i = 0; i < count; ++i) {
    const char *kernel = indexed_by(entries[i]->d_name);
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder,
             kernel ? kernel : entries[i]->d_name);
    *out_has_kernels |= kernel != NULL;
    if (outcome == FINE && kernel)
      outcome = check_file(run, path);
    else if (outcome == FINE && descends)
      outcome = check_cache(run, path, false, out_has_kernels);
    free(entries[i]);
  }
  free((void *)entries);
  return outcome;
}

static outcome_t check_operand(run_t *run, const char *path) {
  // A pattern for the kernels' files also finds their indices.
  if (indexed_by(path) && run->arguments->operand_count > 1)
    return FINE;
  bool is_cache = false;
  outcome_t outcome =
      run->fixed_path ? FINE : check_cache(run, path, true, &is_cache);
  return is_cache ? outcome : check_file(run, path);
}

static void print_summary(const run_t *run) {
  const tilefit_file_summary_t *total = &run->total;
  int64_t count = total->valid + total->invalid + total->unreadable;
  if (count == 0)
    return;
  FILE *stream = run->sums_up_to_stderr ? stderr : stdout;
  fprintf(stream, "%" PRId64 " tile%s: %" PRId64 " valid", count,
          count == 1 ? "" : "s", total->valid);
  if (total->with_warnings)
    fprintf(stream, " (%" PRId64 " with warnings)", total->with_warnings);
  fprintf(stream, ", %" PRId64 " invalid", total->invalid);
  if (run->fixed_path && !run->has_failed)
    fprintf(stream, " (%" PRId64 " repaired)", total->repaired);
  if (total->unreadable)
    fprintf(stream, ", %" PRId64 " unreadable", total->unreadable);
  if (run->retunes && !run->has_failed)
    fprintf(stream, "; %" PRId64 " retuned", total->retuned);
  if (total->skipped)
    fprintf(stream, "; %" PRId64 " skipped, with no matrix tile",
            total->skipped);
  fputc('\n', stream);
}

static outcome_t check_each(run_t *run) {
  const arguments_t *arguments = run->arguments;
  for (int i = 0; i < arguments->operand_count; ++i)
    if (check_operand(run, arguments->operands[i]) != FINE)
      return BAD_USAGE;
  print_summary(run);
  if (run->has_failed || run->total.unreadable)
    return BAD_USAGE;
  return run->total.invalid > run->total.repaired ? TILE_INVALID : FINE;
}

/// By any name: /dev/fd/1, a link, or the file that the shell opened.
static bool leads_to(const char *path, FILE *stream) {
  struct stat named, opened;
  return stat(path, &named) == 0 && fstat(fileno(stream), &opened) == 0 &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

static bool is_on(const arguments_t *arguments, const char *name) {
  const char *value = flag_value(arguments, name);
  return value && strcmp(value, "false") != 0;
}

outcome_t check_files(const arguments_t *arguments) {
  run_t run = {.arguments = arguments,
               .fixed_path = flag_value(arguments, "o"),
               .retunes = is_on(arguments, "retune")};
  const char *flag = run.retunes ? "--retune" : "--fix";
  bool wants_fix = run.retunes || is_on(arguments, "fix");
  if (wants_fix != (run.fixed_path != NULL))
    return complain("%s and -o OUT go together; OUT may be the file itself",
                    flag);
  if (wants_fix && arguments->operand_count != 1)
    return complain("%s takes one file, not %d", flag,
                    arguments->operand_count);
  run.reports_to_stderr = wants_fix && (strcmp(run.fixed_path, "-") == 0 ||
                                        leads_to(run.fixed_path, stdout));
  run.sums_up_to_stderr = run.reports_to_stderr ||
                          (arguments->format == TILEFIT_FORMAT_JSON &&
                           !(wants_fix && leads_to(run.fixed_path, stderr)));
  tilefit_target_t *target = NULL;
  if (flag_value(arguments, "target") &&
      open_target(arguments, &target) != FINE)
    return BAD_USAGE;
  run.target = target;
  outcome_t outcome = check_each(&run);
  tilefit_target_destroy(target);
  return outcome;
}
