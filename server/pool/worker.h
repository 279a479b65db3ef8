#pragma once

/* The whole life of a worker process, which the pool starts as `fxd worker`. Returns its exit status. */
int worker_main(void);
