"""The desk, which merges all controllers under the safety rules, and the train or game that it drives."""
