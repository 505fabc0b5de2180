"""Writing a sandbox's files for the host, and taking snapshots of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from effectbench.checks.paths import WRITABLE
from effectbench.sandbox.inside import processes
from effectbench.sandbox.inside.access import Access
from effectbench.sandbox.inside.enter import Inside
from effectbench.sandbox.inside.freeze import frozen
from effectbench.sandbox.inside.inotify import Events
from effectbench.sandbox.inside.messages import Build, Fetch, Link, Scanned, Written, encode
from effectbench.state.layer import OverlayScanner
from effectbench.state.listing import Delta, Listing, difference
from effectbench.state.restore import restore
from effectbench.state.scan import Scanner, contents


class Files:
    def __init__(self, host: Link, spec: Build, inside: Inside, events: Events | None) -> None:
        self._host = host
        self._disk, self._overlay = inside.disk, inside.overlay
        self._written = inside.overlay.upper if inside.overlay else inside.disk
        self._scanner = Scanner(spec.unrecorded)
        self._over_image = inside.overlay and OverlayScanner(inside.overlay, spec.watched, self._scanner)
        self._listing: Listing = {}
        self._is_new = True
        self._unreported: Delta = {}
        """How the files differed from the baseline when it had just been written."""
        tops = [""] if inside.overlay else WRITABLE
        self.access = (
            Access(events, self._disk, self._written, tops, self._scanner.records) if events else None
        )

    def wake(self) -> None:
        """Call this before a process is started."""
        self._is_new = False
        if self.access:
            self.access.wake()

    def write(self, delta: Delta) -> Written:
        is_new, self._is_new = self._is_new, False
        with self._alone() if self.access else nullcontext():
            os.fchdir(self._disk)
            size = sum(e.stored_size for e in delta.values() if e and e.kind == "file" and not e.twin)
            restore(delta, self._host.reader(size))
            if self.access and is_new and not self._overlay:
                # Nothing has run, so the files are as written: none is read back or listed for the host.
                self._listing = self._scanner.scan_written(WRITABLE, delta)
                self._unreported = difference({p: e for p, e in delta.items() if e}, self._listing)
                self.access.start_from(self._listing, self._scanner.stamps)
                return Written(is_baseline=True)
            if self.access:
                self.access.wrote(delta)
        return Written(is_baseline=False)

    def snapshot(self, number: int, *, thorough: bool) -> None:
        running = [
            (pid, processes.command_line(pid), status.state == "T", status.parent == 1)
            for pid, status in sorted(processes.table().items())
        ]
        self._is_new = False
        unreported, self._unreported = self._unreported, {}
        may_skip = (
            self._listing and not thorough and not any(e and e.kind == "file" for e in unreported.values())
        )
        if self.access and may_skip and (report := self.access.report_if_unchanged()):
            self._host.put(number, Scanned(unreported, {}, running, *report))
            return
        with self._alone():
            before, listing, uncovered = self._scan(thorough=thorough)
            delta = difference(before, listing)
            report = self.access.report(before, delta, self._scanner.stamps) if self.access else (None, None)
            self._host.put(number, found := Scanned({**unreported, **delta}, uncovered, running, *report))
            if found.has_files:
                wanted = self._host.take()[1]
                assert isinstance(wanted, Fetch)
                if self._overlay:
                    self._send(number, self._overlay.lower, wanted.uncovered, uncovered)
                self._send(number, self._written, wanted.changed, self._listing)

    def _scan(self, *, thorough: bool) -> tuple[Listing, Listing, Listing]:
        """The old and the new listing of all that may have changed, and the image's entries that are new."""
        os.fchdir(self._disk)
        uncovered: Listing = {}
        if self._over_image:
            listing, uncovered = self._over_image.scan(thorough=thorough)
        else:
            suspects = self.access.suspects() if self.access and self._listing and not thorough else None
            if suspects is not None:
                before, listing = self._scanner.rescan(self._listing, suspects)
                if all(stamp.links == 1 for stamp in self._scanner.stamps.values()):
                    for path in before:
                        del self._listing[path]
                    self._listing |= listing
                    return before, listing, {}
            unopened = self.access.never_opened() if self.access and thorough else ()
            listing = self._scanner.scan(WRITABLE, thorough=thorough, but=unopened)
        before, self._listing = self._listing | uncovered if uncovered else self._listing, listing
        return before, listing, uncovered

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Have the files to ourselves, so that nothing changes them and what we do counts for nobody."""
        with frozen() as freeze, self.access.unseen(frozen=freeze.complete) if self.access else nullcontext():
            yield

    def _send(self, number: int, root: int, paths: list[str], listing: Listing) -> None:
        os.fchdir(root)
        with self._host.socket.makefile("wb", buffering=1 << 16) as stream:
            for path in paths:
                stream.writelines(encode(number, chunk) for chunk in contents(path, listing[path]))
