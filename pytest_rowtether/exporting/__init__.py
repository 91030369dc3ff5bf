"""Gives a project's tables to the editor as files to import, and to designers as a workbook."""
