add_python_suites(module docs limits module)
