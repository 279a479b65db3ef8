/* Small jobs on file descriptors of any kind. */
#pragma once

#include <sys/stat.h>
#include <unistd.h>

/* Bytes; 0 for what has no size, such as a pipe. */
static inline size_t descriptor_size(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
}

/* Closes a descriptor unless it is -1, and makes it -1. */
static inline void descriptor_close(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}
