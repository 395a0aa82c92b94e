"""The enrolment wizard and its sentences."""
