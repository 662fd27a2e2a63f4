"""Writes orders.xlsx from orders.csv, with XlsxWriter: python make.py"""

import csv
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
