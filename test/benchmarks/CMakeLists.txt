add_python_suites(benchmarks before_after chart gains overhead scaling
  survey)
