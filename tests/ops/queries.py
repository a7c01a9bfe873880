"""Every PromQL expression that the alerts and the dashboard hold."""

import json

import yaml

from infra.stack.edge import INFRA

_GROUPS = yaml.safe_load((INFRA / "prometheus" / "alerts.yml").read_text())["groups"]
_PANELS = json.loads((INFRA / "grafana" / "tilefall.json").read_text())["panels"]

ALERTS = {rule["alert"]: rule for group in _GROUPS for rule in group["rules"]}
QUERIES = [
    *(alert["expr"] for alert in ALERTS.values()),
    *(
        target["expr"].replace("$__rate_interval", "1m")
        for panel in _PANELS
        for target in panel.get("targets", ())
    ),
]
