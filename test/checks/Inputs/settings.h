// Only builds with TRACE include this.
static void mark() { printf("%ld\n", long(clock())); }
