"""The economy service, as the kit runs it."""

from pathlib import Path

from tilefall_economy import content
from tilefall_economy.metadata import metadata
from tilefall_economy.shop import api as shop
from tilefall_economy.wallet import api as wallet
from tilefall_economy.wallet.actions import pay_reward
from tilefall_economy.wallet.schemas import Reward
from tilefall_kit.service import Receiver, Service

SERVICE = Service(
    name="economy",
    summary="Wallets, the shop, rewarded ads and store purchases.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[wallet.routes, shop.routes],
    receivers={"reward": Receiver(Reward(), pay_reward, reads_content=True)},
    validate=content.validate,
)
