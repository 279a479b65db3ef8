#pragma once

/* Seconds since some fixed moment. Never goes back. */
double clock_now(void);
