# The analyses that read the syntax tree of one translation unit.
add_library(GSOHCAdvice STATIC
  Architectures.cpp
  BarrierFix.cpp
  Barriers.cpp
  Buffers.cpp
  BuildFlags.cpp
  CooperativeFix.cpp
  Fusion.cpp
  GridBarriers.cpp
  LaunchLoops.cpp
  ParallelLoop.cpp
  Polynomial.cpp
  Primitives.cpp
  RoundTrips.cpp
  StepLength.cpp
  StepLoop.cpp
  Syntax.cpp
  Trace.cpp
  TraceCalls.cpp
  TraceControl.cpp
  TraceValues.cpp
  UserCode.cpp
)
target_link_libraries(GSOHCAdvice PUBLIC GSOHCLowering)
target_precompile_headers(GSOHCAdvice REUSE_FROM GSOHCLowering)
set_property(SOURCE Architectures.cpp Polynomial.cpp
  PROPERTY SKIP_PRECOMPILE_HEADERS ON)
