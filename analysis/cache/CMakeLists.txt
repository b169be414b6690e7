# What the module and gsohc both read from disk. Only FolderChecks needs more
# than LLVM's support library.
add_library(GSOHCCache STATIC
  AtomicFile.cpp
  FolderChecks.cpp
  Hashing.cpp
  Index.cpp
  Lease.cpp
  Paths.cpp
  Record.cpp
  Store.cpp
)
target_link_libraries(GSOHCCache PUBLIC GSOHCAnalysis)
