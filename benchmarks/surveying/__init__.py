"""The parts of survey.py, which docs/contributing/survey.md describes."""
