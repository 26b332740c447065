MOST_ATTEMPTS = 3
MALFORMED = 400


def fetch(send):
    """Calls `send` until the status that it returns is final, and returns that."""
    # mustcov: implements client-must-not-send-request-more-19d8
    for _ in range(MOST_ATTEMPTS):
        status = send()
        # mustcov: implements client-must-not-repeat-request-server-c85d
        if status == MALFORMED:
            break
        if status < 300:
            break
    return status
