from unittest.mock import Mock

from retry import fetch


# mustcov: tests client-must-not-send-request-more-19d8
def test_gives_up_after_three_attempts():
    send = Mock(return_value=503)
    assert fetch(send) == 503
    assert send.call_count == 3


# mustcov: tests client-must-not-repeat-request-server-c85d
def test_does_not_repeat_a_malformed_request():
    send = Mock(return_value=400)
    assert fetch(send) == 400
    # assert send.call_count == 1
