//===- LibraryApis.cpp - The C and C++ libraries --------------------------===//
///
/// \file
/// Containers, smart pointers and algorithms are analyzed from their bodies.
/// These rows are for what they end in, and for strings and streams, whose
/// bodies are compiled into the library. Functions that the compiler knows to
/// be free of effects, which includes most of `cmath`, need no row either.
///
//===----------------------------------------------------------------------===//

#include "analysis/api/ApiTable.h"

namespace gsohc {

const llvm::StringRef LibraryApis =
    // Memory. A built-in function is given in full if a program might use the
    // rest of its name.
    R"(
malloc aligned_alloc memalign valloc alloca _mm_malloc
  = allocate,pageable,errno=clobber -> created;
calloc strdup strndup = allocate,pageable,errno=clobber -> filled;
realloc = allocate,pageable,errno=clobber source+release -> created;
posix_memalign = allocate,pageable,errno=clobber create;
operator_new operator_new[]
  = allocate,pageable,exhausts,errno=clobber - - - -> created;
free _mm_free operator_delete operator_delete[] = compute release - -;
memcpy memmove = compute target(2) source(2) -> into(0);
memset = compute write(2) -> into(0);
bzero = compute write(1);
memcmp bcmp = compute read(2) read(2);
qsort = compute target(anywhere)+source(anywhere) - - callback;
bsearch = compute read read - - callback -> into(1);
__builtin_prefetch __builtin_assume_aligned __builtin_launder
  = compute - -> into(0);
)"
    // Text and numbers. Nothing crosses a use of `errno` by name, and no row
    // can name the variables that `getopt` sets. A setting keeps its place, as
    // output does.
    R"(
strlen strnlen strcmp strncmp strcasecmp strncasecmp strspn strcspn toupper
  tolower toascii isalnum isalpha isdigit isspace islower isupper isprint
  ispunct isxdigit isblank iscntrl isgraph isascii abs labs llabs div ldiv lldiv
  difftime frexp frexpf modf modff nan nanf {s,u}{add,sub,mul}{,l,ll}_overflow
  {add,sub,mul}_overflow rand_r getpid getppid getuid geteuid getpagesize
  get_nprocs ffs ffsl ffsll htonl htons ntohl ntohs wcslen wcscmp = compute;
remquo remquof sincos sincosf exp10 exp10f lgamma_r lgammaf_r {j,y}{0,1,n}
  = compute,errno=set;
atoi atol atoll atof sysconf isatty gethostname = compute,errno=clobber;
ceil ceilf std::ceil = compute -> rounded(0);
erand48 nrand48 jrand48 = compute update;
strcpy strncpy stpcpy stpncpy strcat strncat strchr strrchr strchrnul strstr
  strpbrk memchr memrchr memmem basename index rindex strcasestr
  = compute -> into(0);
strtok = compute,state=tokens,lends=tokens,borrows=tokens capture+update read;
strtok_r wcstok = compute,lends=cursors,borrows=cursors
  capture+update read capture+update;
strsep = compute,lends=cursors,borrows=cursors capture+update read;
localtime gmtime ctime asctime
  = compute,state=calendar,configures,borrows=environment,errno=clobber
    -> static;
localtime_r gmtime_r ctime_r asctime_r
  = compute,borrows=environment,errno=clobber -> into(1);
mktime timegm = compute,borrows=environment,errno=clobber;
strftime = compute,borrows=environment,errno=clobber write(1) - read read;
strtol strtoll strtoul strtoull strtof strtod strtold strtoimax strtoumax
  = compute,errno=set read+stored(anywhere) target(one);
sprintf = compute,format,errno=clobber write read...;
snprintf = compute,format,errno=clobber write(1) read...;
sscanf = compute,serializes,errno=clobber read read update...;
__builtin_va_start __builtin_c23_va_start __builtin_va_copy
  = compute capture+update capture;
__builtin_va_end = compute -;
vsprintf = compute,format,errno=clobber write read update+read(deep);
vsnprintf = compute,format,errno=clobber write(1) - read update+read(deep);
__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc = compute -> static;
strerror = compute,errno=set -> static;
strerror_r = compute,errno=set - write(2);
dirname = compute;
getenv secure_getenv = compute,borrows=environment -> static;
putenv = unknown,lends=environment capture;
__errno_location = signal,errno=read -> static;
getopt getopt_long getopt_long_only = signal capture...;
rand srand random srandom drand48 lrand48 mrand48 srand48
  = compute,state=random,borrows=random;
initstate setstate = unknown,lends=random capture...;
omp_get_max_threads omp_get_num_procs omp_get_num_threads omp_get_thread_num
  omp_get_dynamic omp_get_nested omp_get_max_active_levels omp_get_schedule
  omp_in_parallel = compute,state=openmp;
omp_set_num_threads omp_set_dynamic omp_set_nested omp_set_max_active_levels
  omp_set_schedule = output,state=openmp,configures;
)"
    // Files and locks. A descriptor may lead to another thread or process. So
    // may any output, once the program shares memory with one.
    R"(
printf fprintf = output,prints,format read...;
puts fputs putchar putc fputc = output,prints read...;
fflush = output,prints;
fwrite = output,serializes read...;
perror = output,prints,errno=read read...;
fread scanf fscanf = output,serializes;
fclose fseek ftell rewind feof ferror getc fgetc getchar ungetc fseeko
  ftello fgetpos fsetpos clearerr fileno stat lstat fstat access mkdir rmdir
  chdir remove unlink rename
  = output;
vprintf = output,prints,format read update+read(deep);
vfprintf = output,prints,format _ read update+read(deep);
fgets = output -> into(0);
getline getdelim = output capture+update+update(held);
getcwd realpath readlink mkstemp = output;
fopen fopen64 tmpfile = output -> static;
freopen = output -> into(2);
fdopen = output;
setbuf setvbuf setbuffer = output target stored;
fmemopen open_memstream open_wmemstream mmap mmap64 shmat
  = unknown,lends=output,errno=clobber capture...;
{open,close,lseek} = signal,errno=clobber;
{read,write,pread,pwrite} = signal,serializes,errno=clobber;
pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock
  pthread_cond_signal pthread_cond_broadcast sem_post
  std::condition_variable::notify_{one,all} = signal,async capture...;
pthread_{mutex,cond,rwlock,spin,barrier}_* pthread_join pthread_detach
  sem_{init,destroy,wait,trywait,timedwait} sched_yield
  std::condition_variable::{,~}condition_variable
  std::condition_variable::wait = signal capture...;
std::thread::{join,detach} = signal,throws capture;
pthread_self pthread_equal = compute;
)"
    // Time, and the end of the program.
    R"(
gettimeofday std::chrono::*_clock::now = clock,timer,wall;
clock_gettime = clock,timer,wall test;
clock timespec_get omp_get_wtime __rdtsc __rdtscp __builtin_ia32_rdtsc
  __builtin_ia32_rdtscp __builtin_readcyclecounter = clock,timer;
time times ftime getrusage sleep usleep nanosleep std::this_thread::sleep_for
  = clock;
exit = exit test;
_exit _Exit quick_exit = exit,abrupt test;
__builtin_trap = exit,abrupt;
__builtin_unreachable = exit,undefined;
abort __assert_fail std::terminate std::__glibcxx_assert_fail = exit;
std::__throw_{bad_alloc,bad_array_new_length,length_error} = throw,exhausts;
std::__throw_* = throw;
)"
    // A string stands for its characters too.
    R"(
std::basic_string::{c_str,data,begin,end,cbegin,cend,front,back}
  std::basic_string::operator[] = compute read -> into-held(0);
std::basic_string::at = compute,throws read -> into-held(0);
std::basic_string::{size,length,empty,clear,compare,find*,rfind,~basic_string}
  std::basic_string::{capacity,max_size}
  = compute __s:read;
std::basic_string::{basic_string,append,assign,push_back,pop_back,resize}
  std::basic_string::{reserve,operator=,operator+=} std::to_string
  = compute,exhausts __s:read -> into(0);
std::basic_string::{insert,erase,replace}
  = compute,throws __s:read -> into-held(0);
std::basic_string::{swap,shrink_to_fit} = compute;
std::basic_string::substr = compute,throws;
std::sto{i,l,ll,ul,ull,f,d,ld} = compute,throws,errno=set;
)"
    // What goes through a stream of any kind counts as output, and so keeps its
    // order. A stream throws if it is asked to. The program may override
    // `what`.
    R"(
std::ios_base::Init::* = compute -;
std::basic_ostream::write std::basic_istream::read std::basic_istream::readsome
  = output,exhausts,serializes -> into(0);
std::basic_ostream::operator<<
  = output,prints,exhausts __p:capture+_ -> into(0);
std::basic_istream::operator>> = output,exhausts __p:capture+_ -> into(0);
std::basic_{o,ostring,string}stream::* std::operator<< std::endl std::flush
  = output,prints,exhausts -> into(0);
std::basic_{i,io,if,of,f,istring}stream::* std::basic_ios::* std::ios_base::*
  std::operator>> std::getline = output,exhausts -> into(0);
std::{exception,runtime_error,logic_error}::what = signal capture;
std::{exception,runtime_error,logic_error,invalid_argument,out_of_range}::*
  = compute -> static;
std::generic_category std::system_category = compute -> static;
std::random_device::* = compute,exhausts,state=random;
)"
    // The linked containers, the count of a shared pointer, and the stateless
    // allocator that comes with each string that is made from a literal.
    R"(
std::_Rb_tree_insert_and_rebalance = compute - node node node;
std::_Rb_tree_rebalance_for_erase = compute node node -> into(0);
std::_Rb_tree_increment std::_Rb_tree_decrement = compute read(one) -> held(0);
std::__detail::_List_node_base::{_M_hook,_M_unhook,_M_transfer}
  = compute node+update(held)...;
std::__detail::_Prime_rehash_policy::* = compute update;
std::_Hash_bytes std::_Fnv_hash_bytes std::thread::hardware_concurrency
  = compute;
std::_Sp_counted_base::_M_add_ref_copy = compute;
std::allocator::{,~}allocator = compute - -;
)";

} // namespace gsohc
