# Everything after lowering. It needs LLVM's support library, but not Clang.
add_library(GSOHCAnalysis STATIC
  Analysis.cpp
  api/ApiTable.cpp
  api/CudaApis.cpp
  api/LibraryApis.cpp
  facts/Serialization.cpp
  facts/Verify.cpp
  flow/BuildGuard.cpp
  flow/Constants.cpp
  flow/Effects.cpp
  flow/Emptiness.cpp
  flow/Errors.cpp
  flow/Flights.cpp
  flow/Footprint.cpp
  flow/Handles.cpp
  flow/Hazards.cpp
  flow/Liveness.cpp
  flow/Order.cpp
  flow/Outcomes.cpp
  flow/Pending.cpp
  flow/Rules.cpp
  flow/Shortcuts.cpp
  flow/StatusHolders.cpp
  flow/Terms.cpp
  link/Graph.cpp
  link/Memory.cpp
  link/MemoryQueries.cpp
  link/Place.cpp
  link/Program.cpp
  link/Resolution.cpp
  link/Sizes.cpp
  plan/Body.cpp
  plan/BranchWaits.cpp
  plan/Convoy.cpp
  plan/EarlyWaits.cpp
  plan/Erasure.cpp
  plan/Hoist.cpp
  plan/Journey.cpp
  plan/LoopExit.cpp
  plan/LoopNest.cpp
  plan/Makeup.cpp
  plan/Readings.cpp
  plan/RedundantWaits.cpp
  plan/Removal.cpp
  plan/Scene.cpp
  plan/SourceText.cpp
  plan/Timers.cpp
  plan/Workspace.cpp
  streams/BroadWaits.cpp
  streams/BufferName.cpp
  streams/Claims.cpp
  streams/Conditions.cpp
  streams/Extents.cpp
  streams/ForgottenStreams.cpp
  streams/HiddenWaits.cpp
  streams/MissingWaits.cpp
  streams/Races.cpp
  streams/Scenario.cpp
  transfers/LoopCopies.cpp
  transfers/PageableCopies.cpp
  transfers/Pipelines.cpp
  transfers/RepeatedCopies.cpp
  transfers/Repetition.cpp
  transfers/ScratchBuffers.cpp
  transfers/Transfer.cpp
)
target_link_libraries(GSOHCAnalysis PUBLIC GSOHCOptions)
target_precompile_headers(GSOHCAnalysis PRIVATE
  <deque> <map> <set>
  <llvm/ADT/BitVector.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
)

add_subdirectory(cache)
add_subdirectory(lower)
add_subdirectory(advice)
