"""The ``--comm`` socket of one launch, on the supervisor's side.

Every frame passes through here. So this is where frames are noted, where one of an absurd length is refused,
and where a scenario's ``wire`` makes the supervisor's frames hard to take.
"""

import socket
import time
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import msgpack

from ..models.runtime import Message, WireTrouble

#: The supervisor sets aside as much memory as a frame announces, and stray text announces over 500 MB.
MAX_FRAME = 100_000_000
_HEADER_SIZE = 4
#: How long the first reply waits to be overtaken, in seconds. A runtime may well ask one thing at a time.
_MAX_HOLD = 1.0
#: Long enough for a runtime to read one piece of a frame before the next comes.
_PAUSE_BETWEEN_PIECES = 0.03
#: The frame then exceeds both usual limits, 16 MiB and 20 MB.
_LARGE_SIZE = 20_000_000
_UNKNOWN_FIELD = {"field_of_a_later_airflow": {"items": [1, None]}}
#: msgpack never uses this byte.
_NOT_MSGPACK = b"\xc1"
UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class BadLengthError(Exception):
    pass


class Wire:
    """Stands in for the socket, which must be put in ``connection`` first."""

    connection: socket.socket

    def __init__(self, troubles: Collection[WireTrouble]) -> None:
        self.messages: list[Message] = []
        self._troubles = troubles
        self._header, self._content = bytearray(), bytearray()
        self._frames_sent = 0
        #: The size of the frame that is being sent, if one is.
        self._sending = 0
        self._held, self._held_until = b"", 0.0

    def recv(self, size: int) -> bytes:
        """The supervisor reads a frame's length with this."""
        chunk = self.connection.recv(size)
        self._header += chunk
        if len(self._header) == _HEADER_SIZE and not 0 < self._announced <= MAX_FRAME:
            raise BadLengthError(
                f"the bytes {bytes(self._header)!r} announce a frame of {self._announced:,} bytes"
            )
        return chunk

    def recv_into(self, buffer: memoryview) -> int:
        """The supervisor reads a frame's content with this."""
        size = self.connection.recv_into(buffer)
        self._content += buffer[:size]
        if len(self._content) == self._announced:
            self._note("runtime", bytes(self._content))
            self._header.clear()
            self._content.clear()
        return size

    @property
    def _announced(self) -> int:
        return int.from_bytes(self._header)

    def sendall(self, frame: bytes) -> None:
        """The supervisor sends each frame with this: first the one that starts the task, then its replies."""
        self._frames_sent += 1
        content = self._changed(bytes(frame[_HEADER_SIZE:]))
        if "swapped_replies" in self._troubles and self._frames_sent == 2:
            self._held, self._held_until = content, time.monotonic() + _MAX_HOLD
        else:
            held, self._held = self._held, b""
            self._send(*filter(None, [content, held]))

    def send_overdue(self) -> None:
        """Send the reply that was held back, if no other has come to overtake it."""
        if self._held and time.monotonic() > self._held_until:
            held, self._held = self._held, b""
            self._send(held)

    def _changed(self, content: bytes) -> bytes:
        if "undecodable_reply" in self._troubles and self._frames_sent == 2:
            return _NOT_MSGPACK * len(content)
        if not self._troubles:
            return content
        request_id, body, error = msgpack.decode(content)
        is_start = self._frames_sent == 1
        if "large_start" in self._troubles and is_start:
            run = body["ti_context"]["dag_run"]
            run["conf"] = (run["conf"] or {}) | {"padding": "x" * _LARGE_SIZE}
        if "unknown_fields" in self._troubles:
            inner = [body["ti"], body["ti_context"], body["ti_context"]["dag_run"]] if is_start else []
            for fields in filter(None, [body, error, *inner]):
                fields.update(_UNKNOWN_FIELD)
        return msgpack.encode([request_id, body, error])

    def _send(self, *contents: bytes) -> None:
        for content in contents:
            self._note("supervisor", content)
        data = b"".join(len(content).to_bytes(_HEADER_SIZE) + content for content in contents)
        self._sending = len(data)
        if "in_pieces" in self._troubles:
            self._send_in_pieces(data)
        else:
            self.connection.sendall(data)
        self._sending = 0

    def _send_in_pieces(self, data: bytes) -> None:
        """The cuts are inside the length, just after it, and before the last byte."""
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        for start, end in pairwise([0, 2, _HEADER_SIZE + 1, len(data) - 1, len(data)]):
            time.sleep(_PAUSE_BETWEEN_PIECES)
            self.connection.sendall(data[start:end])

    def _note(self, sender: str, content: bytes) -> None:
        try:
            frame = msgpack.decode(content)
        except UNDECODABLE:
            frame = f"({len(content):,} bytes that are not msgpack)"
        self.messages.append({"sender": sender, "frame": frame})

    def waiting_for(self) -> str:
        """What the supervisor is waiting for, worded to follow "was waiting for"."""
        if self._sending:
            return f"the runtime to read a frame of {self._sending:,} bytes"
        if len(self._header) == _HEADER_SIZE:
            return f"the rest of a frame: {len(self._content):,} of its {self._announced:,} bytes had come"
        if self._header:
            return f"the rest of a frame's length: {len(self._header)} of its {_HEADER_SIZE} bytes had come"
        if requests := [each["frame"] for each in self.messages if each["sender"] == "runtime"]:
            return f"the next message, having replied to {_type_of(requests[-1])}"
        return "the first message, having sent StartupDetails"


def _type_of(frame: Any) -> str:
    match frame:
        case [_, {"type": str(name)}, *_]:
            return name
    return "the last one"
