"""Reports the stored values that a changed struct or enum no longer loads."""

ADD_REDIRECT = "add this under [CoreRedirects] in Config/DefaultEngine.ini:"
