"""Moves a store to format 2.

What has changed gets a new key. Each old key goes in the same step that writes its new one, so a migration that is
killed goes on where it was. One process migrates, and the others wait.
"""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from feedspider import terminal
from feedspider.errors import FeedspiderError
from feedspider.model.feeds import TIERS, Feed
from feedspider.model.jobs import NewJob
from feedspider.model.sites import SiteState
from feedspider.store.activity import live_workers
from feedspider.store.connection import Command, Store, pairs
from feedspider.store.entries import Entries
from feedspider.store.groups import GroupTable
from feedspider.store.migration import format1
from feedspider.store.packing import FORMAT, pack
from feedspider.store.queues import Queue, QueueKind, job_entry
from feedspider.store.records import failing_as, schedule_place
from feedspider.store.scripts import MASKS
from feedspider.store.states import change_between, json_text, place_text
from feedspider.web.places import place_of, place_of_site

_LOCK_MILLISECONDS = 5000
_KINDS = {"": QueueKind.JOBS, "?": QueueKind.GUESSES, "!": QueueKind.RETRIES}


class Migration:
    def __init__(self, store: Store) -> None:
        self._store, self._prefix, self._meta = store, store.prefix, store.prefix + "meta"
        self._lock, self._token = store.prefix + "migration-lock", secrets.token_hex(8).encode()
        self._doing, self._moved, self._shown = "", 0, time.monotonic()

    def run(self) -> None:
        self._take_lock()
        version, step = self._store.call("HMGET", self._meta, "format", "migration_step")
        if int(version) < FORMAT:
            self._begin()
            step = 0
        if step is not None:  # unless another process has done it all meanwhile
            self._go_on_from(int(step))
        self._store.call("DEL", self._lock)

    def _take_lock(self) -> None:
        while not self._store.call("SET", self._lock, self._token, "NX", "PX", _LOCK_MILLISECONDS):
            self._doing = "waiting for another process"
            self._show_progress()
            time.sleep(0.2)

    def _begin(self) -> None:
        """From here on, an older feedspider refuses the store."""
        if workers := live_workers(self._store):
            self._store.call("DEL", self._lock)
            names = ", ".join(worker["name"] for worker in workers)
            raise FeedspiderError(
                f"the store must be upgraded, but an older feedspider is running ({names}); stop it first"
            )
        rebuilt = (self._prefix + name for name in ("queued", "tally", "views", "cursors", "strikes"))
        bits = (part for pair in format1.BITS.items() for part in pair)
        self._store.atomically(
            [
                ("HSET", self._meta, "format", FORMAT, "migration_step", 0, "links", 0),
                ("HSET", self._prefix + "group-bits", *bits),
                ("UNLINK", *rebuilt),
            ]
        )

    def _go_on_from(self, first: int) -> None:
        terminal.say(f"Upgrading {self._store.where} to format {FORMAT}. If this is stopped, the next command goes on.")
        self._store.groups = GroupTable(self._store)
        steps: dict[str, Callable[[], None]] = {
            "indexes": self._drop_what_is_rebuilt,
            "feeds": self._feeds,
            "seeds": lambda: self._each_key("seed:", ("HGETALL",), self._seed),
            "domains": lambda: self._each_key("domain:", ("HGETALL",), self._domain),
            "sites": lambda: self._each_key("site:", ("HGETALL",), self._site),
            "queues": lambda: self._each_key("q:", ("ZRANGE", 0, -1, "WITHSCORES"), self._queue),
            "jobs set aside": self._set_aside,
            "polls": self._late_polls,
            "entries": self._entries,
        }
        for number, self._doing in list(enumerate(steps))[first:]:
            steps[self._doing]()
            self._commit([("HSET", self._meta, "migration_step", number + 1)])
        self._commit([("HDEL", self._meta, "migration_step")])
        terminal.say("The store is upgraded.")

    def _commit(self, commands: Sequence[Command], moved: int = 0) -> None:
        if not self._store.atomically(
            [*commands, ("PEXPIRE", self._lock, _LOCK_MILLISECONDS)], (self._lock, self._token)
        ):
            raise FeedspiderError("the upgrade of the store was held up for too long; run this again, and it goes on")
        self._moved += moved
        self._show_progress()

    def _show_progress(self) -> None:
        line = f"Upgrading the store: {self._doing}; {self._moved:,} records moved"
        if terminal.is_live():
            terminal.show_live(line)
        elif time.monotonic() - self._shown > self._store.config.progress_seconds:
            self._shown = time.monotonic()
            terminal.say(line)

    def _keys(self, pattern: str) -> Iterator[list[bytes]]:
        for keys in self._store.scan("SCAN", match=self._prefix + pattern, count=300, with_empty_pages=True):
            self._commit([])  # keeps the lock while it looks
            if keys:
                yield list(dict.fromkeys(keys))

    def _each_key(
        self, start: str, reading: Command, converted: Callable[[str, dict[str, str]], list[Command]]
    ) -> None:
        for keys in self._keys(start + "*"):
            values = self._store.batch([(reading[0], key, *reading[1:]) for key in keys])
            names = [key.decode().removeprefix(self._prefix + start) for key in keys]
            self._commit(
                [
                    each
                    for name, flat in zip(names, values, strict=True)
                    if flat
                    for each in converted(name, pairs(flat))
                ],
                len(keys),
            )

    def _drop_what_is_rebuilt(self) -> None:
        for pattern in ("view:*", "lanes:*", "warm:*", "scope:*", "robots:*"):
            for keys in self._keys(pattern):
                self._commit([("UNLINK", *keys)])

    def _feeds(self) -> None:
        old_key, groups = self._prefix + "feeds", self._store.groups.now
        for page in self._store.scan("HSCAN", old_key):
            ids = list(dict.fromkeys(page[::2]))
            commands: list[Command] = [("HDEL", old_key, *ids)]
            for record in filter(None, self._store.call("HMGET", old_key, *ids)):  # a scan may give one twice
                feed = format1.feed_from(record, groups)
                commands.append(("HSET", self._prefix + "records", feed.id, pack(feed)))
                commands.append(("HINCRBY", self._prefix + "listed", groups.mask_of(feed.groups), int(feed.is_listed)))
                commands += [("HINCRBY", self._prefix + "failing", cause, 1) for cause in failing_as(feed)]
                commands += self._rescheduled(feed)
            self._commit(commands, len(ids))

    def _rescheduled(self, feed: Feed) -> list[Command]:
        """More hosts are shared now, so a feed's site may have gained a path."""
        place, now_at = place_of(feed.url), schedule_place(feed)
        if not place.is_tenant or not now_at or not feed.polling:
            return []
        (tier, member), old = now_at, " ".join(dict.fromkeys((feed.id, place.host, place.lane)))
        removals: list[Command] = [("ZREM", f"{self._prefix}{name}:{tier}", old) for name in ("due", "late")]
        return [*removals, ("ZADD", f"{self._prefix}due:{tier}", feed.polling.due, member)]

    def _seed(self, site: str, fields: dict[str, str]) -> list[Command]:
        key, mask = (
            f"{self._prefix}seeds:{site}",
            self._store.groups.now.mask_of(format1.names_in(int(fields["groups"]))),
        )
        claims = [
            ("HSET", key, folder, json_text(claim)) for folder, claim in format1.claims_from(site, fields).items()
        ]
        revisit = ("ZADD", self._prefix + "revisits", int(time.time()), site)
        return [("HSET", key, "groups", mask), *claims, revisit, ("DEL", f"{self._prefix}seed:{site}")]

    def _domain(self, name: str, fields: dict[str, str]) -> list[Command]:
        key, renamed = f"{self._prefix}domain:{name}", {"#pages": "pages read", "#dropped": "sites dropped"}
        commands: list[Command] = [("HSET", key, new, fields[old]) for old, new in renamed.items() if old in fields]
        return [*commands, ("HDEL", key, "#parked", *renamed)]

    def _site(self, site: str, facts: dict[str, str]) -> list[Command]:
        place, change = place_of_site(site), change_between(SiteState(), format1.state_from(facts))
        fields = change.get("set", {}) | change.get("add", {}) | {"place": place_text(site, place.domain, place.lane)}
        fields |= {
            "link_groups": self._mask_on(site, int(facts.get("mask", 0))),
            "candidates": facts.get("candidates", 0),
        }
        commands: list[Command] = [
            ("HSET", f"{self._prefix}visit:{site}", *(part for pair in fields.items() for part in pair))
        ]
        if "stop" in fields:
            commands.append(("ZADD", self._prefix + "leftovers", 0, site))
        if (wait := int(facts.get("until", 0)) - int(time.time() * 1000)) > 0:
            commands.append(("SET", f"{self._prefix}wait:{site}", 1, "PX", wait))
        return [*commands, ("DEL", f"{self._prefix}site:{site}")]

    def _mask_on(self, site: str, old_mask: int) -> int:
        groups = self._store.groups.now
        return groups.mask_of(format1.names_in(old_mask) | groups.at(place_of_site(site), "/"))

    def _link_score(self, site: str, old_score: str) -> int:
        worth, mask = divmod(int(old_score), format1.MASKS)
        return worth * MASKS + self._mask_on(site, mask)

    def _queue(self, name: str, members: dict[str, str]) -> list[Command]:
        """That of a site's links had the site's name. The others were "OWNER LANE", and perhaps a mark."""
        removal = ("DEL", f"{self._prefix}q:{name}")
        if " " not in name:
            return [*self._links(name, members), removal]
        jobs = [job for member, score in members.items() if (job := _job_entry(name, member, score))]
        self._store.run("enqueue", msgspec.json.encode(jobs))  # safe to repeat
        return [removal]

    def _links(self, site: str, members: dict[str, str]) -> list[Command]:
        scores = {format1.link_from(member): self._link_score(site, score) for member, score in members.items()}
        masks = [score % MASKS for score in scores.values()]
        return [
            (
                "ZADD",
                f"{self._prefix}queue:links {site}",
                *(part for member, score in scores.items() for part in (score, member)),
            ),
            ("HINCRBY", self._meta, "links", len(scores)),
            *(("HINCRBY", self._prefix + "queued", mask, masks.count(mask)) for mask in set(masks)),
        ]

    def _set_aside(self) -> None:
        for field, score in pairs(self._store.call("HGETALL", self._prefix + "aside")).items():
            name, member, _ = msgspec.json.decode(field)
            commands: list[Command] = [("HDEL", self._prefix + "aside", field)]
            if " " not in name:
                entry = [f"links {name}", format1.link_from(member)]
                commands.append(("HSET", self._prefix + "set-aside", json_text(entry), self._link_score(name, score)))
            else:
                job = _job_entry(name, member, score, with_polls=True)
                entry = [f"{job['kind']} {job['owner']} {job['lane']}", job["member"]]
                commands.append(("HSET", self._prefix + "set-aside", json_text(entry), score))
            self._commit(commands, 1)

    def _late_polls(self) -> None:
        """Polls that were queued are due again."""
        for tier in TIERS:
            late = f"{self._prefix}late:{tier}"
            for page in self._store.scan("ZSCAN", late):
                scored = (part for member, due in pairs(page).items() for part in (due, member))
                self._commit([("ZADD", f"{self._prefix}due:{tier}", *scored), ("ZREM", late, *page[::2])])

    def _entries(self) -> None:
        pending, since = self._prefix + "pending", self._prefix + "pending:since"
        for key, moment in pairs(self._store.call("ZRANGE", since, 0, -1, "WITHSCORES")).items():
            text = self._store.call("HGET", pending, key)
            moved: list[Command] = [
                ("RPUSH", f"{pending}:{key}", text),
                ("ZADD", self._prefix + "unchecked", moment, key),
            ]
            self._commit([*moved, ("HDEL", pending, key), ("ZREM", since, key)], 1)
        size, cursor = 0, (0, 0)
        while batch := Entries(self._store).after(cursor):
            size, cursor = size + sum(len(text) for _, text in batch), batch[-1][0]
            self._commit([], len(batch))
        self._commit([("HSET", self._meta, "stream_bytes", size, "last_entry", self._last_stream_id())])

    def _last_stream_id(self) -> bytes:
        stream = self._prefix + "entries"
        if not self._store.call("EXISTS", stream):
            return b"0-0"
        facts = self._store.call("XINFO", "STREAM", stream)
        return facts[facts.index(b"last-generated-id") + 1]


def _job_entry(old_queue: str, member: str, score: str, with_polls: bool = False) -> dict[str, Any]:
    """Nothing for a tier's poll, which the schedule makes again."""
    owner, _, mark = (*old_queue.split(" "), "")[:3]
    if owner[1:] in TIERS and not with_polls:
        return {}
    old, is_duty = msgspec.json.decode(member), owner.startswith("@")
    new = NewJob(format1.job_from(old), duty=format1.DUTIES.get(owner, owner[1:]) if is_duty else "")
    entry = job_entry(new, Queue(QueueKind.JOBS, owner), place_of_site(old["site"]))
    return entry | {"rank": int(score)} | ({} if is_duty else {"kind": _KINDS[mark]})
