#include "pool/cpus.h"

#include "base/file.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Empty if the file cannot be read. */
static char *read_text(struct arena *arena, const char *path)
{
    struct bytes content = { 0 };
    file_read(arena, path, &content, &(struct error){ 0 });
    return arena_text(arena, (const char *)content.data, content.size);
}

/* From "QUOTA PERIOD". No limit is written as max or -1. */
static double cpus_in(const char *text)
{
    char *rest;
    double quota = strtod(text, &rest), period = strtod(rest, NULL);
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/* A limit may sit on any ancestor of the process's own group. */
static double quota_v2(struct arena *arena)
{
    char *line = strstr(read_text(arena, "/proc/self/cgroup"), "0::/");
    char *group = line ? arena_text(arena, line + 3, strcspn(line + 3, "\n")) : NULL;
    double cpus = INFINITY;
    for (char *end = group ? group + strlen(group) : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        cpus = fmin(cpus, cpus_in(read_text(arena, arena_printf(arena, "/sys/fs/cgroup%s/cpu.max", group))));
    }
    return cpus;
}

static double quota_v1(struct arena *arena)
{
    return cpus_in(arena_printf(arena, "%s %s", read_text(arena, "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"),
                                read_text(arena, "/sys/fs/cgroup/cpu/cpu.cfs_period_us")));
}

int cpus_usable(void)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    struct arena *scratch = arena_new();
    double quota = fmin(quota_v2(scratch), quota_v1(scratch));
    arena_free(scratch);
    return (int)fmin(count, ceil(quota));
}
