/* What the kernel knows of this process. */
#pragma once

#include <stddef.h>

/* Bytes. `shared` is the part of `resident` that files back. */
struct process_memory {
    size_t resident, shared;
};

struct process_memory process_memory(void);
int process_open_files(void);
double process_cpu_seconds(void);
