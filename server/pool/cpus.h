#pragma once

/* The lesser of the CPUs that this process may run on and its cgroup's quota, rounded up. */
int cpus_usable(void);
