# The targets always build, and run briefly. They are guided by coverage in the
# build of `scripts/test --sanitize`, which instruments the code under test.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

function(add_fuzzer target seeds library)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE ${library} LLVM)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer)

  # libFuzzer adds what it finds to the first directory.
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/${seeds})
  file(MAKE_DIRECTORY ${corpus})
  add_test(NAME fuzz-${seeds}
    COMMAND ${target} -seed=1 -runs=20000
            ${corpus} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${seeds})
endfunction()

add_fuzzer(CacheFuzzer cache GSOHCIndex)
add_fuzzer(NvccFuzzer nvcc GSOHCTool)

# Facts follow the format of the day, so the module writes that seed.
add_test(NAME fuzz-cache-seed
  COMMAND ${GSOHC_CLANG_TIDY} -load $<TARGET_FILE:GSOHCTidy>
          "--config={Checks: '-*,gsohc-index', CheckOptions: {gsohc-index.Output: unit}}"
          ${CMAKE_CURRENT_SOURCE_DIR}/seeds/unit.cu
          -- -nocudainc -isystem ${PROJECT_SOURCE_DIR}/benchmarks/include
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cache)
set_tests_properties(fuzz-cache-seed PROPERTIES FIXTURES_SETUP cache-seed)
set_tests_properties(fuzz-cache PROPERTIES FIXTURES_REQUIRED cache-seed)
