#pragma once
#include <stdio.h>
#include <time.h>

static void checkpoint() { printf("checkpoint %ld\n", clock()); }
