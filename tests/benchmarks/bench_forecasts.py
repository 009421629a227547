#!/usr/bin/env python3
"""Trains on the first 80% of three recordings, and prints mean absolute errors on the rest, as a Markdown table.

    bench_forecasts.py build/bin/refrain-cli "$REFRAIN_REAL_DATA"
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

RECORDINGS = {
    "Taxi": ("anomaly/nyc_taxi.csv", 10_320),
    "Power": ("series/dutch_power_demand.txt", 35_040),
    "ECG": ("series/mitdb_100.csv", 650_000),
}


def forecast(program: str, path: Path, rows: int, *flags: str) -> dict[str, Any]:
    command = [program, "forecast", str(path), "--train", f"0:{rows * 4 // 5}", "--json", *flags]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print("| Series | Period | Rows ahead | Forecaster | Linear term alone | Last value | Seasonal naive |")
    print("|---|---|---|---|---|---|---|")
    for name, (file, rows) in RECORDINGS.items():
        path = Path(sys.argv[2]) / file
        whole = forecast(sys.argv[1], path, rows)
        linear = forecast(sys.argv[1], path, rows, "--steps", "0")
        for ours, plain in zip(whole["forecasts"], linear["forecasts"]):
            errors = [ours["error"], plain["error"], ours["last_value_error"], ours["seasonal_naive_error"]]
            cells = " | ".join("none" if error is None else f"{error:.4g}" for error in errors)
            print(f"| {name} | {whole['period']} | {ours['horizon']} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
