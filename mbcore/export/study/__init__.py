"""A whole study as one .mbcore file. docs/studies.md describes the format."""

from mbcore.export.study.saved import Analysis, SavedStudy, is_study, load, open_study, study_bytes

__all__ = ["Analysis", "SavedStudy", "is_study", "load", "open_study", "study_bytes"]
