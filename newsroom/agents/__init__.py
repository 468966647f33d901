"""The graphs, their agents and tools. The only user of LangGraph."""
