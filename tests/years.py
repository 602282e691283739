from validation.layouts import LAYOUTS

ONE_HOP_YEARS = [year for year, layout in LAYOUTS.items() if not layout.is_cold_start]
