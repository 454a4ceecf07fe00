"""A device's key: it signs what its player does, and checks what the server says. It has no I/O."""

import logging
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from referee.protocol import canonical, proofs
from referee.protocol.acts import intent_body
from referee.protocol.battle import Claim
from referee.protocol.catalogue import ClientMessage, ServerMessage
from referee.protocol.match import MatchHeader, PackInUse, Reveal, RoundSigned, Sealed, SignIntents
from referee.protocol.proofs import NO_RID, KernelHashes
from referee.protocol.receipts import IntentsSoFar, Receipt, RoundReceipt, SealKind
from referee.protocol.room import RoomClosed, RoomState
from referee.protocol.session import Error, Hello, Ok, Welcome
from referee.protocol.signatures import Purpose, Signature, public_hex, sign, signature_value
from rules.match.intents import Autoplay, Intent, Leave, Ready
from rules.match.views import PublicView, ResultView
from rules.rng import seed_commitment
from sim.model import Model

log = logging.getLogger(__name__)

MOST_UNANSWERED = 6  # intents of which only a receipt can tell whether they were accepted


class _HeaderSeat(Model, frozen=True, forbid_unknown_fields=False):
    player: str | None
    key: str | None = None
    nonce_commitment: str | None = None


class _Header(Model, frozen=True, forbid_unknown_fields=False):
    """What a client checks of a log's first record."""

    pack: str
    commitment: str
    seats: tuple[_HeaderSeat, ...]


@dataclass
class _Match:
    id: str
    head: str  # after the header
    header: _Header
    seat: int
    running: bytes  # the hash of the seat's intents, up to `rid`
    rid: int = NO_RID
    since: int = NO_RID  # what came up to this rid was taken on trust
    since_hash: str | None = None
    signed: int = NO_RID
    nonce: str | None = None
    heads: dict[int, str] = field(default_factory=dict)  # that the server has signed, by number of records
    shown_commitment: str | None = None
    seed: bytes | None = None
    over: bool = False


class Proofs:
    """Tell it every request and every frame. `failures` and `notices` are sentences for the player."""

    def __init__(self, key: str | None = None, endorsement: Signature | None = None) -> None:
        self.key = key or secrets.token_hex(32)  # secret
        self._private = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.key))
        self.public_key = public_hex(self._private)
        self.receipts: list[Receipt | RoundReceipt] = []
        self.failures: list[str] = []  # no honest server causes these
        self.notices: list[str] = []
        self._endorsement = endorsement
        self._nonce = secrets.token_hex(32)
        self._welcome: Welcome | None = None
        self._match: _Match | None = None
        self._unanswered: dict[int, Intent] = {}
        self._in_lobby = False  # as shown on this socket, so a match that begins has this device's key
        self._last_sent = 0
        self._elsewhere_until = NO_RID  # another device has used rids up to this one

    def greeting(self, hello: Hello) -> Hello:
        commitment = proofs.nonce_commitment(self.public_key, self._nonce)
        return replace(
            hello, public_key=self.public_key, nonce_commitment=commitment, endorsement=self._endorsement
        )

    def endorse(self, player: str, public_key: str) -> Signature:
        """This key's word that another is the same player's."""
        return sign(self._private, Purpose.ENDORSEMENT, [player, public_key])

    def sending(self, message: ClientMessage, rid: int) -> None:
        self._last_sent = max(self._last_sent, rid)
        if isinstance(message, Intent) and not isinstance(message, Leave):
            self._unanswered[rid] = message

    def hear(self, frame: ServerMessage) -> Reveal | SignIntents | None:
        """Returns what to send, without a rid."""
        match, answer = self._match, None
        if isinstance(frame, (Ok, Error)):
            answer = self._answered(frame)
        elif isinstance(frame, Welcome):
            self._welcomed(frame)
        elif isinstance(frame, MatchHeader):
            return self._begin(frame)
        elif isinstance(frame, RoomState):
            self._in_lobby |= frame.match_id is None
        elif match is None:
            pass
        elif isinstance(frame, PublicView) and frame.match_id == match.id:
            match.shown_commitment = match.shown_commitment or frame.seed_commitment
        elif isinstance(frame, RoundSigned) and frame.receipt.statement.match == match.id:
            if self._keep(match, frame.receipt):
                self._check_intents(match, frame.receipt.statement.intents[match.seat : match.seat + 1])
        elif isinstance(frame, PackInUse) and not match.over and frame.pack_hash != match.header.pack:
            self._fail(f"Match {match.id} is shown with another pack than its log names.")
        elif isinstance(frame, Sealed) and frame.receipt.statement.match == match.id:
            self._check_seal(match, frame)
        elif isinstance(frame, ResultView) and frame.match_id == match.id:
            if match.seed is not None and frame.seed != match.seed.hex():
                self._fail(f"Match {match.id} was not played on the seed that was drawn for it.")
        elif isinstance(frame, RoomClosed):
            match.over = True
        return answer

    def signed_report(self, report: Claim, state: bytes, kernel: KernelHashes) -> Claim:
        if self._match is None:
            return report
        statement = proofs.report_statement(self._match.seat, state, kernel, report)
        return replace(report, signature=signature_value(self._private, Purpose.REPORT, statement))

    def signed_intents(self) -> SignIntents | None:
        """If any are unsigned."""
        match = self._match
        if match is None or match.over or match.rid <= max(match.signed, match.since):
            return None
        match.signed = match.rid
        statement = proofs.intents_statement(
            match.id, match.seat, match.since, match.rid, match.running, match.since_hash
        )
        signature = signature_value(self._private, Purpose.INTENTS, statement)
        return SignIntents(
            match_id=match.id,
            since=match.since,
            up_to=match.rid,
            signature=signature,
            since_hash=match.since_hash,
        )

    def _welcomed(self, welcome: Welcome) -> None:
        self._welcome, certificate = welcome, welcome.certificate
        if certificate and not certificate.covers(Purpose.DEVICE, [welcome.player_id, self.public_key]):
            self._fail("The server's welcome does not vouch for this device's key.")
        self._in_lobby = False
        if welcome.last_rid > self._last_sent:
            self._elsewhere_until = welcome.last_rid
        if self._match is not None:
            self._match.signed = NO_RID  # the last signature may have gone with the socket
            self._match.over |= welcome.room_code is None or welcome.last_rid > self._last_sent

    def _answered(self, answer: Ok | Error) -> SignIntents | None:
        match, intent = self._match, self._unanswered.pop(NO_RID if answer.rid is None else answer.rid, None)
        if match is None or intent is None or not isinstance(answer, Ok):
            return None
        if answer.rid > match.rid:
            body = intent_body(match.seat, intent, answer.rid)
            match.rid, match.running = answer.rid, proofs.next_intents_hash(match.running, body)
        return self.signed_intents() if isinstance(intent, (Ready, Autoplay)) else None

    def _begin(self, frame: MatchHeader) -> Reveal | None:
        statement, match = frame.receipt.statement, self._match
        head = proofs.next_head(bytes(32), statement.match, 0, 0, "header", frame.header).hex()
        if match is not None and match.id == statement.match:
            match.over = False
        elif (match := self._new_match(frame, head)) is None:
            return None
        if (head, 1) != (statement.head, statement.records) or head != match.head:
            self._fail(f"The server has shown two different starts of match {match.id}.")
            self.receipts.append(frame.receipt)
            return None
        return self._reveal(match) if self._keep(match, frame.receipt) else None

    def _new_match(self, frame: MatchHeader, head: str) -> _Match | None:
        assert self._welcome is not None
        match_id, earlier, self._match = frame.receipt.statement.match, self._match, None
        if earlier is not None and earlier.nonce is not None and not earlier.over:
            self._fail(f"The server dropped match {earlier.id} once it knew its seed, and began another.")
        try:
            header: _Header = canonical.decode(frame.header, _Header)
            seat = [each.player for each in header.seats].index(self._welcome.player_id)
        except ValueError:
            self._fail(f"The log of match {match_id} does not name you as a player.")
            return None
        own = header.seats[seat]
        if own.key != self.public_key and self._in_lobby:
            self._fail(f"The log of match {match_id} lists a key for you that is not this device's.")
        self._match = _Match(match_id, head, header, seat, proofs.first_intents_hash(match_id, seat))
        return self._match

    @property
    def _commitment(self) -> str:
        return proofs.nonce_commitment(self.public_key, self._nonce)

    def _reveal(self, match: _Match) -> Reveal | None:
        """A nonce is revealed for one header only."""
        if match.nonce is None and match.header.seats[match.seat].nonce_commitment == self._commitment:
            match.nonce, self._nonce = self._nonce, secrets.token_hex(32)
        if match.nonce is None:
            return None
        signature = sign(self._private, Purpose.HEADER, [match.id, match.head]).value
        return Reveal(match_id=match.id, nonce=match.nonce, signature=signature, next=self._commitment)

    def _keep(self, match: _Match, receipt: Receipt | RoundReceipt) -> bool:
        """False if it does not hold."""
        statement, certificate = receipt.statement, self._welcome and self._welcome.certificate
        if not receipt.genuine:
            self._fail(f"The server's signature on a receipt of match {match.id} is false.")
            return False
        if receipt not in self.receipts:
            self.receipts.append(receipt)
        if certificate and certificate.key != receipt.signature.key:
            self._notice(f"The server's key changed during match {match.id}.")
        if match.heads.setdefault(statement.records, statement.head) != statement.head:
            self._fail(f"The server has signed two different histories of match {match.id}.")
        elif statement.records < max(match.heads) and statement.records > 1:
            self._fail(f"The server has turned match {match.id} back: it signed a longer log before.")
        else:
            return True
        return False

    def _check_intents(self, match: _Match, own: tuple[IntentsSoFar, ...]) -> None:
        rid, running = (own[0].rid, bytes.fromhex(own[0].hash)) if own else (NO_RID, b"")
        if (rid, running) == (match.rid, match.running):
            return
        if rid > match.rid and running not in self._possible_hashes(match, rid):
            if rid > self._elsewhere_until:
                self._fail(f"The log of match {match.id} holds a move that you did not make.")
            match.since, match.since_hash = rid, running.hex()
        elif rid <= match.rid:
            self._fail(f"The log of match {match.id} lacks or changes a move that the server accepted.")
            match.since, match.since_hash = rid, running.hex()
        match.rid, match.running = rid, running

    def _possible_hashes(self, match: _Match, up_to: int) -> Iterator[bytes]:
        open_rids = [rid for rid in self._unanswered if match.rid < rid <= up_to][-MOST_UNANSWERED:]
        for count in range(len(open_rids)):
            for accepted in combinations(open_rids, count + 1):
                running = match.running
                for rid in accepted:
                    body = intent_body(match.seat, self._unanswered[rid], rid)
                    running = proofs.next_intents_hash(running, body)
                yield running

    def _check_seal(self, match: _Match, sealed: Sealed) -> None:
        match.over, statement = True, sealed.receipt.statement
        if not self._keep(match, sealed.receipt):
            return
        if statement.ending is SealKind.CLOSED:
            self._notice(f"The server stopped match {match.id}: {statement.reason}.")
        if sealed.secret is None:
            if statement.ending is not SealKind.CLOSED:
                self._fail(f"The server did not show how the seed of match {match.id} was drawn.")
            return
        secret, seats = bytes.fromhex(sealed.secret), match.header.seats
        match.seed = proofs.joint_seed(secret, sealed.nonces)
        committed = len(seats) == len(sealed.nonces) and all(
            nonce is None or proofs.nonce_commitment(seat.key or "", nonce) == seat.nonce_commitment
            for seat, nonce in zip(seats, sealed.nonces, strict=True)
        )
        if not committed or seed_commitment(secret) != match.header.commitment:
            self._fail(f"The seed of match {match.id} is not made of what was committed to.")
        elif match.shown_commitment not in (None, seed_commitment(match.seed)):
            self._fail(f"Match {match.id} was not played on the seed that was drawn for it.")
        elif sealed.nonces[match.seat] is None:
            self._notice(f"This device had no part in the seed of match {match.id}.")

    def _fail(self, sentence: str) -> None:
        if sentence not in self.failures:
            log.error("%s Keep your receipts.", sentence)
            self.failures.append(sentence)

    def _notice(self, sentence: str) -> None:
        if sentence not in self.notices:
            self.notices.append(sentence)
