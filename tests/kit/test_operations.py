import pytest

from tilefall_kit.settings import SERVICES


@pytest.mark.parametrize("service", SERVICES)
def test_each_service_has_health_metrics_and_a_description(world, service):
    assert world.anyone.get(f"/{service}/healthz").ok["service"] == service
    assert world.anyone.get(f"/{service}/readyz").ok["status"] == "ok"
    assert f"/{service}/healthz" in world.anyone.get(f"/{service}/openapi.json").ok["paths"]
    metrics = world.anyone.get(f"/{service}/metrics").body.decode()
    assert f'tilefall_database_up{{service="{service}"}} 1.0' in metrics
    world.run_job(service, "prune")
