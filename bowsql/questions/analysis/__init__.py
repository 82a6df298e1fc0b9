"""An analyst's questions: what marks a group, what is rising, and in what words."""
