"""Whether a sentence is supported: rules, judge, entailment, drafts and ads."""
