#include "engine/io/formats/ParquetRows.h"

#include <arrow/compute/cast.h>
#include <arrow/csv/writer.h>
#include <arrow/io/memory.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>

namespace refrain::io {
namespace {

template <typename Value>
Value orThrow(arrow::Result<Value> result) {
    PARQUET_THROW_NOT_OK(result.status());
    return std::move(result).ValueUnsafe();
}

/// The type whose text says exactly what is stored. Null for one that has no place in a table.
std::shared_ptr<arrow::DataType> writtenType(const std::shared_ptr<arrow::DataType>& type) {
    const arrow::Type::type id = type->id();
    if (id == arrow::Type::TIMESTAMP) {
        const auto& stamp = static_cast<const arrow::TimestampType&>(*type);
        return arrow::timestamp(stamp.unit(), stamp.timezone().empty() ? "" : "UTC");
    }
    if (id == arrow::Type::DICTIONARY) {
        return writtenType(static_cast<const arrow::DictionaryType&>(*type).value_type());
    }
    if (arrow::is_string(id) || id == arrow::Type::STRING_VIEW) {
        return arrow::utf8();
    }
    return arrow::is_floating(id)                             ? arrow::float64()
           : arrow::is_primitive(id) || arrow::is_decimal(id) ? type
                                                              : nullptr;
}

class ArrowRows final : public ParquetRows {
public:
    explicit ArrowRows(const char* path) {
        parquet::ReaderProperties reading;
        reading.enable_buffered_stream();
        reading.set_page_checksum_verification(true);
        parquet::ArrowReaderProperties batching;
        batching.set_batch_size(4096);
        batching.set_pre_buffer(false);
        parquet::arrow::FileReaderBuilder builder;
        PARQUET_THROW_NOT_OK(builder.OpenFile(path, false, reading));
        m_file = orThrow(builder.properties(batching)->Build());
        m_batches = orThrow(m_file->GetRecordBatchReader());
        for (const auto& field : m_batches->schema()->fields()) {
            m_types.push_back(writtenType(field->type()));
            // pandas' name for an index that has none.
            const bool isUnnamed = field->name().starts_with("__index_level_");
            (m_types.back() ? names : leftOut).push_back(isUnnamed ? "" : field->name());
        }
    }

    bool appendBatch(std::string& csv) override {
        const std::shared_ptr<arrow::RecordBatch> batch = orThrow(m_batches->Next());
        if (!batch) {
            return false;
        }
        PARQUET_THROW_NOT_OK(batch->ValidateFull());
        arrow::FieldVector fields;
        arrow::ArrayVector columns;
        for (int at = 0; at < batch->num_columns(); ++at) {
            if (m_types[at]) {
                fields.push_back(arrow::field("", m_types[at]));
                columns.push_back(orThrow(arrow::compute::Cast(*batch->column(at), m_types[at])));
            }
        }
        auto options = arrow::csv::WriteOptions::Defaults();
        options.include_header = false;
        options.null_string = "NA";
        const auto text = orThrow(arrow::io::BufferOutputStream::Create());
        PARQUET_THROW_NOT_OK(arrow::csv::WriteCSV(
            *arrow::RecordBatch::Make(arrow::schema(fields), batch->num_rows(), columns), options, text.get()));
        csv += std::string_view(*orThrow(text->Finish()));
        m_done += batch->num_rows();
        return true;
    }

    [[nodiscard]] double fraction() const override {
        const std::int64_t rows = m_file->parquet_reader()->metadata()->num_rows();
        return m_done < rows ? static_cast<double>(m_done) / static_cast<double>(rows) : 1;
    }

private:
    std::unique_ptr<parquet::arrow::FileReader> m_file;
    std::unique_ptr<arrow::RecordBatchReader> m_batches;
    arrow::DataTypeVector m_types;
    std::int64_t m_done = 0;
};

} // namespace

ParquetRows* refrainOpenParquet(const char* path) {
    return new ArrowRows(path);
}

} // namespace refrain::io
