-- One row is a document with its cluster or topic as the item.
select doc, value as item from {{ valued }} v where value is not null
