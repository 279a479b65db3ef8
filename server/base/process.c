#include "base/process.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct process_memory process_memory(void)
{
    char line[128] = "", *at = line;
    FILE *statm = fopen("/proc/self/statm", "re");
    if (statm) {
        fgets(line, sizeof line, statm);
        fclose(statm);
    }
    size_t sizes[3]; /* mapped, resident, shared */
    for (int i = 0; i < 3; i++)
        sizes[i] = strtoul(at, &at, 10) * (size_t)sysconf(_SC_PAGESIZE);
    return (struct process_memory){ sizes[1], sizes[2] };
}

int process_open_files(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return 0;
    int count = -1; /* the folder's own */
    for (const struct dirent *file; (file = readdir(folder));)
        count += file->d_name[0] != '.';
    closedir(folder);
    return count;
}

double process_cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

void process_keep_heap(int bytes)
{
    mallopt(M_MMAP_THRESHOLD, bytes / 2);
    mallopt(M_TRIM_THRESHOLD, bytes);
    /* Fast bins keep scraps from merging, which strands the freed blocks of llvmpipe's aligned allocations.
     */
    mallopt(M_MXFAST, 0);
}
