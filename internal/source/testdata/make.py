"""Writes orders.xlsx from orders.csv, and respelt.xlsx, with XlsxWriter: python make.py"""

import csv
import io
import zipfile
from datetime import date

import xlsxwriter

with open("orders.csv", encoding="utf-8", newline="") as file:
    header, *rows = csv.reader(file)
with xlsxwriter.Workbook("orders.xlsx") as book:
    sheet = book.add_worksheet("Orders")
    sheet.write_row(0, 0, header)
    # Both formats hide differences between the stored values.
    month = book.add_format({"num_format": "mmm yyyy"})
    whole = book.add_format({"num_format": '0 "pounds"'})
    for number, (order, line, shipped, price, item, paid) in enumerate(rows, 1):
        sheet.write_row(number, 0, [int(order), int(line)])
        sheet.write(number, 2, date.fromisoformat(shipped) if shipped else None, month)
        sheet.write(number, 3, float(price), whole)
        sheet.write_row(number, 4, [item, int(paid) if paid else None])
    sheet = book.add_worksheet("Titled")
    sheet.write("A1", "Stock report")
    for number, row in enumerate([["sku", "bin"], ["a", 1], ["b", 1]], 2):
        sheet.write_row(number, 0, row)

# These cells are spelt otherwise in prepared tables of format 1.
CELLS = [
    '<c t="inlineStr"><v>a</v><is><t>a</t></is></c>',
    '<c t="d"><v>2024-02-29T00:00:00</v></c>',
    '<c t="str"><v>_xD83D__xDE00_</v></c>',
    *(f"<c><v>{number}</v></c>" for number in ["-0", "-0.0", "007", " 1.50"]),
    *(f'<c s="{style}"><v>{number}</v></c>' for style in range(1, 5) for number in [0.5, 45351]),
]
styled = io.BytesIO()
with xlsxwriter.Workbook(styled) as book:
    sheet = book.add_worksheet()
    for number, code in enumerate([27, 46, "[h]:mm", "[mm]:ss"]):
        sheet.write(number, 0, 1, book.add_format({"num_format": code}))
rows = "".join(f"<row>{cell}</row>" for cell in ['<c t="str"><v>cell</v></c>', *CELLS])
with zipfile.ZipFile(styled) as parts, zipfile.ZipFile("respelt.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
    for name in parts.namelist():
        book.writestr(name, f"<worksheet><sheetData>{rows}</sheetData></worksheet>" if name.endswith("sheet1.xml") else parts.read(name))
