/* This process's memory, descriptors and CPU time. */
#pragma once

#include <stddef.h>

/* Bytes. `shared` is the part of `resident` that files back. */
struct process_memory {
    size_t resident, shared;
};

struct process_memory process_memory(void);
int process_open_files(void);
double process_cpu_seconds(void);

/* Keeps up to this many freed bytes for the next request, which saves it the page faults. */
void process_keep_heap(int bytes);
