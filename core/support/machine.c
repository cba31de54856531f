#include "core/support/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define UNLIMITED SIZE_MAX

typedef struct {
  const char *controller; /* as /proc/self/cgroup names it */
  const char *mount, *limit_file, *usage_label;
} CgroupVersion;

static const CgroupVersion CGROUP_VERSIONS[] = {
    {"::", "/sys/fs/cgroup", "memory.max", "anon "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
};

double machine_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

size_t machine_cores(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t left_over(size_t limit, size_t used) { return limit > used ? limit - used : 0; }

/* The number after `label` on the first line that starts with it, in bytes. */
static size_t read_bytes(const char *folder, const char *name, const char *label, size_t otherwise) {
  char line[PATH_MAX];
  if (snprintf(line, sizeof line, "%s/%s", folder, name) >= (int)sizeof line) return otherwise;
  FILE *file = fopen(line, "re");
  if (!file) return otherwise;
  size_t bytes = otherwise;
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, label, strlen(label)) != 0) continue;
    char *digits = line + strlen(label), *unit = NULL;
    size_t number = strtoull(digits, &unit, 10);
    if (unit != digits) bytes = strstr(unit, "kB") ? number * 1024 : number;
    break;
  }
  (void)fclose(file);
  return bytes;
}

/* A limit may be set on any ancestor of the process's own group. */
static size_t free_in_cgroup(const CgroupVersion *version, const char *group) {
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s%s", version->mount, group) >= (int)sizeof folder) return UNLIMITED;
  size_t bytes = UNLIMITED;
  for (; strlen(folder) >= strlen(version->mount); *strrchr(folder, '/') = '\0') {
    size_t limit = read_bytes(folder, version->limit_file, "", UNLIMITED);
    bytes = least(bytes, left_over(limit, read_bytes(folder, "memory.stat", version->usage_label, 0)));
  }
  return bytes;
}

static size_t free_in_cgroups(void) {
  FILE *file = fopen("/proc/self/cgroup", "re");
  if (!file) return UNLIMITED;
  size_t bytes = UNLIMITED;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) {
    line[strcspn(line, "\n")] = '\0';
    for (size_t i = 0; i < sizeof CGROUP_VERSIONS / sizeof *CGROUP_VERSIONS; i++) {
      const CgroupVersion *version = &CGROUP_VERSIONS[i];
      const char *match = strstr(line, version->controller);
      if (match) bytes = least(bytes, free_in_cgroup(version, match + strlen(version->controller)));
    }
  }
  (void)fclose(file);
  return bytes;
}

static size_t free_under_ulimit(int resource, const char *usage_label) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return UNLIMITED;
  return left_over(limit.rlim_cur, read_bytes("/proc/self", "status", usage_label, 0));
}

size_t machine_free_memory(void) {
  size_t bytes = least(read_bytes("/proc", "meminfo", "MemAvailable:", UNLIMITED), free_in_cgroups());
  return least(bytes, least(free_under_ulimit(RLIMIT_AS, "VmSize:"), free_under_ulimit(RLIMIT_DATA, "VmData:")));
}
