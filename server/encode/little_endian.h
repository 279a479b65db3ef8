/* A number as that many bytes of an initialiser, the lowest first. */
#pragma once

#include <stdint.h>

#define BYTES_2(number) (uint8_t)(number), (uint8_t)((number) >> 8)
#define BYTES_3(number) BYTES_2(number), (uint8_t)((number) >> 16)
#define BYTES_4(number) BYTES_3(number), (uint8_t)((number) >> 24)
