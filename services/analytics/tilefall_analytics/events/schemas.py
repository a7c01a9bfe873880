from marshmallow import Schema, fields, validate

from tilefall_analytics.events.rules import LARGEST_PROPS, LONGEST_ID, LONGEST_NAME, MOST_PROPS
from tilefall_kit.shapes import Shape, Time

LARGEST_BATCH = 1000
LARGEST_BATCH_BYTES = 1024 * 1024

_EVENT = (
    f"An object with `id` (unique for the player, {LONGEST_ID} characters at most), `name` "
    f"({LONGEST_NAME} characters), and optionally `at` (RFC 3339) and `props` (an object of up to "
    f"{MOST_PROPS} keys and {LARGEST_PROPS} bytes). Anything else is listed under `rejected`."
)


class Batch(Shape):
    events = fields.List(
        fields.Raw(allow_none=True, metadata={"description": _EVENT}),
        required=True,
        validate=validate.Length(max=LARGEST_BATCH),
    )
    sent_at = Time(allow_none=True, metadata={"description": "The device's clock as it sends"})


class Rejection(Schema):
    index = fields.Integer(required=True)
    detail = fields.String(required=True)


class Receipt(Schema):
    accepted = fields.Integer(required=True)
    duplicates = fields.Integer(required=True)
    rejected = fields.List(fields.Nested(Rejection), required=True)
