add_python_suites(module docs fixes limits module warnings)
